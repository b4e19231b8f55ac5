"""The build bakes this file, as a folder holds one bake."""

import galaxy  # noqa: F401
import grains  # noqa: F401
import life  # noqa: F401
import physarum  # noqa: F401
