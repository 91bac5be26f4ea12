"""Huber's loss, with a given or an estimated scale."""
