"""Who may use each address of the site, and each operation of the API. `test_access.py` holds them to it.

A line is a route's name, the least visitor who may GET it, the least who may POST to it, and what to send with either.
A dash says that the method changes nothing and shows no more than the other. An operation has one visitor, for its own
method. `{class}` is the `class_id` of `belongings.py`, and is also tried with another team's. What is one person's own,
such as a token or a scout, is the owner's there.
"""

SITE = """
login                     anyone  anyone
logout                    -       user
register                  anyone  anyone
admission                 anyone  anyone
join                      anyone  anyone
set_language              anyone  anyone
password_reset            anyone  anyone
password_reset_done       anyone  -
password_reset_confirm    anyone  anyone
password_reset_complete   anyone  -
password_change           user    user
password_change_done      user    -
profile                   user    user
token_create              user    user
token_revoke              -       owner
account_export            user    -
account_delete            user    user
healthz                   anyone  -
data                      anyone  -
atom                      anyone  -
api:api-root              anyone  -
api:openapi-json          anyone  -
api:openapi-view          anyone  -

admin_users               admin   admin
admin_user                admin   admin
admin_standing            -       admin
admin_reset_link          -       admin
admin_registration        -       admin
admin_invite              -       admin
admin_revoke              -       admin
admin_workers             admin   -

teams                     user    user
team                      viewer  -
team_activity             viewer  -
team_leave                -       viewer
team_rename               -       owner   name=Ours
team_delete               -       owner
team_invite               -       owner   role=1
invitation_revoke         -       owner
member_role               -       owner   role=2
member_remove             -       owner

dashboard                 user    user    text=kettles
dashboard                 editor  editor  text=kettles&workspace={team}
search                    user    -       q=kettle
search                    viewer  -       q=kettle&project={project}
engines                   user    user
engines                   user    owner   remove={engine}
next_slots                user    -
feed_new                  -       user
inbox                     user    -
channels                  user    -
channel_add               -       user
channel_test              -       owner
channel_remove            -       owner
library                   user    -
publication               viewer  -
library_withdraw          -       owner
scout                     user    -
scout_progress            user    -
scout_lesson              user    -
scout_settings            user    user
scout_learn               -       user
scout_import              -       user
scout_search              -       user
scout_off                 -       user
scout_erase               -       user
scout_interest            owner   -
scout_interest_change     -       owner   action=mute
scout_judge               -       owner   verdict=liked
scout_add                 -       owner   project={project}
scout_forget              -       owner

project                   viewer  -
project_settings          viewer  editor  name=Ours
project_delete            -       owner
site_forget               -       editor
people                    viewer  -
project_activity          viewer  -
project_invite            -       owner   role=1
project_move              -       owner   workspace={own_workspace}
tasks                     viewer  -
task_dismiss              -       editor
snapshot                  viewer  -
asset                     viewer  -

pages                     viewer  editor  text=kettles
pages_download            viewer  -
pages_retry               -       editor
page_keep                 -       editor
page_move                 viewer  editor  target={class}
classes_download          viewer  -
class_pages               viewer  -
class_keep                -       editor
class_rename              -       editor
class_merge               viewer  editor  target={other_class}
class_grow                -       editor  limit=5
class_names               -       editor  names=Tver

parameters                viewer  -
parameters_download       viewer  -
parameters_add            -       editor  names=weight
parameters_copy           -       editor  source={project}
parameters_propose        -       editor
parameter                 viewer  editor  name=cost&kind=text
parameter_remove          -       editor
parameter_merge           -       editor  target={parameter}
parameter_split           -       editor  variant=cost

marking                   viewer  -
mark_run_page             -       editor
annotator                 viewer  -       page={page}
annotator_chooser         viewer  -       snapshot={snapshot}&parameter={parameter}&node=2
annotator_act             -       editor  action=absent&snapshot={snapshot}&parameter={parameter}
annotator_save            -       editor
specs                     viewer  -
spec_versions             viewer  -
spec_download             viewer  -
spec_compare              viewer  -       old={version}&new={version}
spec_import               -       editor  class={class}&file=spec.json
spec_restore              -       editor  version={version}&base={version}
spec_publish              editor  editor  title=Ours&audience={team}
library_use               -       editor  publication={publication}
repair                    viewer  -
repair_mark               viewer  -
repair_undo               -       editor
repair_dismiss            -       editor

runs                      viewer  -
run                       viewer  -
run_progress              viewer  -
run_start                 -       editor
run_control               -       editor  action=retry
schedule                  viewer  editor  repeat=hourly
schedule_pick             -       editor  repeat=hourly
site_decide               -       editor
health_accept             -       editor
rule_add                  -       editor  kind=above&amount=5&parameter={parameter}
rule_remove               -       editor

facts                     viewer  -
facts_count               viewer  -
facts_download            viewer  -
fact_cell                 viewer  -
fact_cell_page            viewer  -
fact_changes              viewer  -       first={run}&last={run}
fact_key                  viewer  editor  keeps=revisions&key={parameter}
fact_imports              viewer  editor
fact_import_remove        -       editor
data_links                viewer  editor
data_link_revoke          -       owner
chart                     viewer  -       parameter={parameter}

reading                   viewer  -       topic={topic}
reading_graph             viewer  -       topic={topic}
reading_progress          viewer  -
reading_gists             viewer  -       page={page}
reader                    viewer  -
reader_original           viewer  -
reader_arrival            viewer  -
reader_follow             viewer  editor  url=https://shop.example/more
reader_decide             -       editor
document_file             -       editor  topics={topic}
topics_regroup            -       editor
topic_rename              -       editor  name=Ours
topic_remove              -       editor
topic_more                -       editor
feed                      viewer  -       topic={topic}
feed_settings             viewer  editor  repeat=hourly
feed_gather               -       editor
sources_add               -       editor
source_remove             -       editor
feed_link                 -       editor
feed_link_revoke          -       owner
"""

API = """
list_workspaces           user
list_projects             user    workspace_id={team}
add_project               user    name=Ours
add_project               editor  name=Ours&workspace_id={team}
get_project               viewer
change_project            editor  name=Ours
delete_project            owner
list_tasks                viewer
list_pages                viewer  class_id={class}
add_pages                 editor  query=kettles
upload_pages              editor
change_page               editor  kept=false
list_classes              viewer
list_parameters           viewer
add_parameter             editor  name=weight
change_parameter          editor  name=cost
delete_parameter          editor
list_specs                viewer  class_id={class}
add_spec                  editor  class_id={class}
get_spec                  viewer
restore_spec              editor  current_id={version}
list_runs                 viewer
add_run                   editor
get_run                   viewer
control_run               editor  action=retry
list_run_pages            viewer
get_schedule              viewer
change_schedule           editor  repeat=hourly
list_facts                viewer  run_id={run}
export_facts              viewer  run_id={run}
"""
