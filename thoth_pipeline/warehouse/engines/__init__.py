"""One module per driver, each with a class named `Engine`."""
