"""The views that write a run's arithmetic out in numbers."""
