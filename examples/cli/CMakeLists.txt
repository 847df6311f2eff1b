# The catmotif command.
