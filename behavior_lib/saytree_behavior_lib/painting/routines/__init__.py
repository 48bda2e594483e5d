"""What the painting behaviors share."""
