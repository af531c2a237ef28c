"""The fields of a notice, by the names that profiles and outputs use."""

FIELD_NAMES = (
    *("opportunity_number", "title", "agency", "assistance_listing", "uei", "posted"),
    *("questions_due", "letter_of_intent_due", "application_due", "award_floor", "award_ceiling"),
    *("total_funding", "expected_awards", "cost_share", "page_limit", "contact_email"),
    *("naics", "set_aside", "project_period", "limited_submission"),
)
