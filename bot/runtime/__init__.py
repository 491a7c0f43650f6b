"""Provides what any long-running program needs: settings, logging, signals, child processes and background tasks."""
