"""From the work that counts to verdicts, marks and each student's sheet."""
