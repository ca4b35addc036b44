"""What each `emplite-train` command does. A module is imported only when it is needed."""
