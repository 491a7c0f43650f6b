"""What any long-running program needs: settings, the log, signals, child processes and background tasks."""
