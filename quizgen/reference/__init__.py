"""Each exercise solved a second time, in numpy and scipy. A module has the name of its exercise."""
