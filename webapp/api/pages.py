from typing import Annotated, Any

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Field, File, Path, Router, Schema, UploadedFile
from ninja.pagination import paginate

from accounts.models import User
from webapp.api.common import Id, Input, Paged, Said, Text, about, having, listed, shown_as
from webapp.forms import cleaned
from webapp.pages.box import BoxForm, Wish, grant
from webapp.pages.models import ProjectPage
from webapp.projects.scope import ProjectRequest

router = Router(tags=["pages"])

State = Annotated[ProjectPage.State, listed(ProjectPage.State)]


class Sources(Input):
    model_config = shown_as(urls=["https://example.org/1"])

    urls: list[Annotated[str, Field(pattern=r"^https?://\S+$")]] = Field([])
    query: str = Field(
        "", description=_("It is searched for, unless there are `urls`: then it only names the subject.")
    )

    def wish(self, user: User) -> Wish:
        cleaned(box := BoxForm(user, {"text": " ".join([self.query, *self.urls])}))
        return box.wish


class Added(Schema):
    refused: list[str] = Field([], description=_("The files that could not be read. The others were taken."))


class PageOut(Schema):
    id: int
    url: str
    title: str
    class_id: int | None = Field(validation_alias="page_class_id")
    state: State
    kept: bool = Field(description=_("Only kept pages give facts."))
    problem: Said


class PageChange(Input):
    model_config = shown_as(kept=False)

    kept: bool


class ClassOut(Schema):
    id: int
    name: str
    kept_pages: int
    spec_id: int | None = Field(validation_alias="spec_version_id")


@router.get("/pages", response=list[PageOut], url_name="pages")
@paginate(Paged)
@about(_("List the pages. `url` is any part of the address."))
def list_pages(
    request: ProjectRequest,
    project_id: Path[int],
    class_id: Id | None = None,
    state: State | None = None,
    kept: bool | None = None,
    url: Text | None = None,
) -> Any:
    own = request.project.pages.filter(is_item=False)
    return having(own, page_class=class_id, state=state, kept=kept, url__contains=url)


@router.post("/pages", response={202: Added})
@about(_("Add pages. They open in the background: wait until the project's `busy` is false."))
def add_pages(request: ProjectRequest, project_id: Path[int], body: Sources) -> Added:
    grant(request.project, body.wish(request.user))
    return Added(refused=[])


@router.post("/pages/files", response={202: Added}, url_name="pages")
@about(_("Upload files. They are saved pages, or lists of addresses as text, CSV, XLSX or DBF."))
def upload_pages(request: ProjectRequest, project_id: Path[int], files: File[list[UploadedFile]]) -> Added:
    cleaned(box := BoxForm(request.user, {}, request.FILES))
    grant(request.project, box.wish)
    return Added(refused=box.refused)


@router.patch("/pages/{int:page_id}", response=PageOut, url_name="page_keep")
@about(_("Keep or drop a page."))
def change_page(request: ProjectRequest, project_id: Path[int], page_id: int, body: PageChange) -> ProjectPage:
    request.project.pages.filter(pk=page_id).update(kept=body.kept, unticked_sample=False)
    return get_object_or_404(request.project.pages, pk=page_id)


@router.get("/classes", response=list[ClassOut])
@paginate(Paged)
@about(_("List the page classes. Pages made from one template form a class, which has its own spec."))
def list_classes(request: ProjectRequest, project_id: Path[int]) -> Any:
    kept = Count("pages", filter=Q(pages__kept=True, pages__is_item=False))
    return request.project.classes.annotate(kept_pages=kept).order_by("id")
