"""The values and small tools that the stages share."""
