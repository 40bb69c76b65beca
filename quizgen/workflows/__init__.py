"""The steps of each job, in order. The CLI, the desk and Python users all call these."""
