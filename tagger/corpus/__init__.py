"""Every file format, and the detector that tells them apart."""
