"""Why a run went as it did, and what would cure it."""
