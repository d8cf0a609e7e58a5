"""The engine's commands. Each imports its stage inside the function, so that `gid --help` stays quick."""
