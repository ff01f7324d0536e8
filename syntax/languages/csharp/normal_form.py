"""What a formatter may change in C#."""

from faultcast.syntax.languages.normal_form import NormalForm
from faultcast.syntax.languages.vocabulary import kinds

NORMAL_FORM = NormalForm(
    comma_before=("}",),
    optional=kinds("preproc_region preproc_endregion"),
    unordered=kinds("using_directive"),
)
