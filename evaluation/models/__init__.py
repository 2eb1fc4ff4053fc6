from evaluation.models.lessons import Lesson
from evaluation.models.reports import Measurement, Report, ReportItem, Status, Study
from evaluation.models.uploads import Prediction, Upload

__all__ = [
    "Lesson",
    "Measurement",
    "Prediction",
    "Report",
    "ReportItem",
    "Status",
    "Study",
    "Upload",
]
