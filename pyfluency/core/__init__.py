"""What every layer shares: errors, notices, lists in memory and typed options."""
