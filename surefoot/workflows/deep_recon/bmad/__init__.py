"""The files of a deep-recon folder, in BMAD's formats."""
