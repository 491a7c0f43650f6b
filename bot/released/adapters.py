"""Released classes and functions whose successors take other arguments."""
