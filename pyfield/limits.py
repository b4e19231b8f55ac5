"""The sizes past which a field refuses."""

from .errors import LimitError

MAX_PARTICLES = 250_000
MAX_PARTICLES_ON_GPU = 4_000_000
MAX_BODIES = 2_000
MAX_FORCES_PER_BODY = 16
MAX_SPECIES = 16
MAX_COLORS = 8
MAX_BODY_COLORS = 32
MAX_LINKS = 65_536
MAX_GRID_NODES = 4_194_304
MAX_SHAPE_PIXELS = 1_048_576
MAX_STATE_COLUMNS = 64
MAX_TABLE_ENTRIES = 4_194_304
MAX_VALUE_LENGTH = 2_000
# float32 resolves a sixteenth of a pixel out to here.
MAX_COORDINATE = 1_000_000.0


def check_limit(amount: float, limit: float, what: str) -> None:
    if amount > limit:
        raise LimitError(f"{amount:,.0f} {what} is past the limit of {limit:,.0f}")
