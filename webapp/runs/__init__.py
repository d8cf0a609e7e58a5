"""A project's specs applied once to their pages, by any number of workers, with every page accounted for."""
