"""From a display to a verdict: its claims, the instances, and the judgement."""
