"""What the check of one display came to."""

from collections import Counter
from dataclasses import dataclass, field

from riskmin.equations.checking.examination import Kind
from riskmin.equations.checking.marks import Marks, Source
from riskmin.equations.checking.trials import Trial
from riskmin.equations.errors import FaultError
from riskmin.equations.evaluation.entries import Definition, Entry
from riskmin.equations.evaluation.scope import Reads
from riskmin.equations.settings.setting import Setting


@dataclass
class Finding:
    """A display, its marks, what its links read and assumed, and all its faults."""

    source: Source
    marks: Marks = field(default_factory=Marks)
    definitions: tuple[Definition, ...] = ()
    links: int = 0
    # The instances of the link that had the fewest.
    instances: Counter[Kind] = field(default_factory=Counter)
    reads: Reads = field(default_factory=Reads)
    # In the order declared, for the reader: what was assumed, under each setting.
    assumed: dict[Setting, list[Entry]] = field(default_factory=dict)
    needed: list[Setting] = field(default_factory=list)
    refutation: FaultError | None = None
    faults: list[FaultError] = field(default_factory=list)

    def record(self, trial: Trial, setting: Setting, instances: Counter[Kind]) -> None:
        """Add one tested link."""
        self.reads.include(trial.reads)
        self.instances = min(self.instances or instances, instances, key=Counter.total)
        known = {*self.assumed.get(setting, []), *trial.reads.entries}
        self.assumed[setting] = [
            e for e in trial.compiler.namespace.entries if e in known
        ]
