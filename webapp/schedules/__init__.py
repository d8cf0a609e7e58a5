"""When things happen by themselves, and the schedule of a project's runs."""
