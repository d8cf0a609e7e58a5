"""What each route did, in words. One that is not listed is still recorded, as a plain change."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Model

from accounts.models import Membership
from extraction.messages import Message, say
from webapp.pages.models import PageClass
from webapp.parameters.models import Parameter

# The id in a route's address that fills `%(name)s`.
NAMED_BY: dict[str, type[Model]] = {"class_id": PageClass, "parameter_id": Parameter, "member_id": Membership}
# One person's clicks, which change nothing for the others.
UNRECORDED = frozenset({"annotator_act", "mark_run_page", "task_dismiss", "repair_dismiss"})
# The API's addresses are named as the routes that do the same, but it deletes at the address where it changes.
DELETING = {"project_settings": "project_delete", "parameter": "parameter_remove"}
ANY_CHANGE = say("Made a change")
SENTENCES = {
    "teams": say("Created the team"),
    "join": say("Joined the team"),
    "team_rename": say("Renamed the team"),
    "team_leave": say("Left the team"),
    "team_invite": say("Made an invitation link"),
    "invitation_revoke": say("Revoked an invitation link"),
    "member_role": say("Changed the role of %(name)s"),
    "member_remove": say("Removed %(name)s from the team"),
    "dashboard": say("Created the project"),
    "project_settings": say("Changed the project's settings"),
    "project_invite": say("Made an invitation link"),
    "project_move": say("Moved the project here"),
    "project_delete": say("Deleted the project"),
    "site_forget": say("Removed a site's sign-in"),
    "pages": say("Added pages"),
    "pages_retry": say("Tried the failed pages again"),
    "page_keep": say("Changed which pages are kept"),
    "page_move": say("Moved a page to another class"),
    "class_keep": say("Kept or dropped the class “%(name)s”"),
    "class_rename": say("Renamed the class “%(name)s”"),
    "class_merge": say("Merged the class “%(name)s” with another"),
    "class_grow": say("Looked for more pages like “%(name)s”"),
    "class_names": say("Added pages to “%(name)s” by name"),
    "parameters_add": say("Added a parameter"),
    "parameters_copy": say("Copied parameters from another project"),
    "parameters_propose": say("Asked for parameters to be proposed again"),
    "parameter": say("Changed the parameter “%(name)s”"),
    "parameter_remove": say("Removed the parameter “%(name)s”"),
    "parameter_merge": say("Merged the parameter “%(name)s” with another"),
    "parameter_split": say("Split the parameter “%(name)s”"),
    "annotator_save": say("Saved the spec of “%(name)s”"),
    "spec_restore": say("Rolled back the spec of “%(name)s”"),
    "api_spec_restore": say("Rolled back a spec"),
    "spec_import": say("Imported a spec"),
    "spec_publish": say("Published the spec of “%(name)s”"),
    "library_use": say("Took a spec for “%(name)s” from the library"),
    "library_withdraw": say("Withdrew a spec from the library"),
    "schedule": say("Changed the schedule"),
    "schedule_pick": say("Changed the schedule"),
    "site_decide": say("Took or declined a proposed site"),
    "health_accept": say("Accepted the last run as normal"),
    "rule_add": say("Added an alert"),
    "rule_remove": say("Removed an alert"),
    "run_start": say("Started a run"),
    "run_control": say("Paused, resumed, retried or cancelled a run"),
    "fact_key": say("Changed the facts' key or history"),
    "fact_imports": say("Imported facts from a file"),
    "fact_import_remove": say("Removed imported facts"),
    "data_links": say("Made a data link"),
    "data_link_revoke": say("Revoked a data link"),
    "repair_undo": say("Undid a repair"),
    "reader_follow": say("Opened a link in the reader"),
    "reader_decide": say("Changed a site's rules for cleaning"),
    "document_file": say("Corrected a page's topics"),
    "topic_rename": say("Renamed a topic"),
    "topic_remove": say("Removed a topic"),
    "topic_more": say("Looked for more pages on a topic"),
    "topics_regroup": say("Had the pages grouped anew"),
    "feed_new": say("Created the project"),
    "feed_gather": say("Had the news gathered"),
    "feed_settings": say("Changed the feed's schedule"),
    "sources_add": say("Added sources to the feed"),
    "source_remove": say("Removed a source from the feed"),
    "feed_link": say("Made an Atom link"),
    "feed_link_revoke": say("Revoked an Atom link"),
}


def sentence_for(route: str, ids: Mapping[str, Any]) -> Message | None:
    if route in UNRECORDED:
        return None
    template = SENTENCES.get(route, ANY_CHANGE).template
    named = (model._default_manager.filter(pk=ids[key]).first() for key, model in NAMED_BY.items() if key in ids)
    return Message(template, {"name": str(next(named, ""))} if "%(name)s" in template else {})
