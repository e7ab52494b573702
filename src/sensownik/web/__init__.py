"""The workbench and the HTTP API: a thin shell over the library, which `sensownik serve` starts."""
