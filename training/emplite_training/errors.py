from emplite.errors import EmpLiteError


class TrainingError(EmpLiteError):
    """A data file, a recipe or an export is wrong. The message says what to mend."""
