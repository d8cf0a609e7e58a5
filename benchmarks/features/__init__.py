"""Every feature timed through each interface that has it, at a usual size and at ten times that."""
