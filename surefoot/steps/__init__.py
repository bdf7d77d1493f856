"""The steps and roles that workflows share."""
