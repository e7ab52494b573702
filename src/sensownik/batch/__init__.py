"""Tags files into files on every core, so that a bad file stops no other and a run can resume."""
