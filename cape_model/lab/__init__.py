"""What only makes or measures the shipped parts. A robot runs none of it."""
