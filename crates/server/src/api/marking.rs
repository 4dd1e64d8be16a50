use super::{
    Accepted, Refused, Reply, Routes,
    request::{Caller, JsonBody, Path, Query},
};
use crate::service::{
    HistoryEntry, NewComment, Page, Paging, Regrade, RubricItem, StudentChange, StudentDetail,
};
use axum::{Json, http::StatusCode};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

type Done = Result<StatusCode, Refused>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(student, decide))
        .routes(routes!(history))
        .routes(routes!(rubric, add_rubric_item))
        .routes(routes!(change_rubric_item, remove_rubric_item))
        .routes(routes!(add_comment))
        .routes(routes!(remove_comment))
        .routes(routes!(ask_for_regrade))
        .routes(routes!(regrades))
        .routes(routes!(answer_regrade))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Whose {
    /// The name of an account.
    user: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RegradeQuestion {
    question: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RegradeAnswer {
    answer: String,
}

fn done(reply: Reply<()>) -> Done {
    reply.map(|_| StatusCode::NO_CONTENT)
}

/// One student's grade, with what was decided about them (staff)
#[utoipa::path(get, path = "/assignments/{name}/students/{user}", responses((status = OK, body = StudentDetail)))]
async fn student(
    caller: Caller,
    Path((name, user)): Path<(String, String)>,
) -> Reply<StudentDetail> {
    caller
        .call(move |it, by| it.student(by, &name, &user))
        .await
}

/// Mark a student (staff), or give an extension, an adjustment, a grade or an excuse (teachers)
#[utoipa::path(put, path = "/assignments/{name}/students/{user}", request_body = StudentChange,
    responses((status = OK, body = StudentDetail)))]
async fn decide(
    caller: Caller,
    Path((name, user)): Path<(String, String)>,
    JsonBody(change): JsonBody<StudentChange>,
) -> Reply<StudentDetail> {
    let decided = caller.call(move |it, by| {
        it.decide(by, &name, &user, change)?;
        it.student(by, &name, &user)
    });
    decided.await
}

/// Every change to its grades, the newest first (staff)
#[utoipa::path(get, path = "/assignments/{name}/history", params(Whose, Paging),
    responses((status = OK, body = Page<HistoryEntry>)))]
async fn history(
    caller: Caller,
    Path(name): Path<String>,
    Query(whose): Query<Whose>,
    Query(paging): Query<Paging>,
) -> Reply<Page<HistoryEntry>> {
    caller
        .call(move |it, by| it.history(by, &name, whose.user.as_deref(), paging))
        .await
}

/// Its rubric items (staff)
#[utoipa::path(get, path = "/assignments/{name}/rubric", responses((status = OK, body = Page<RubricItem>)))]
async fn rubric(caller: Caller, Path(name): Path<String>) -> Reply<Page<RubricItem>> {
    let Json(items) = caller.call(move |it, by| it.rubric(by, &name)).await?;
    Ok(Json(Page::whole(
        items.into_iter().map(|(item, _)| item).collect(),
    )))
}

/// Add a rubric item (staff)
#[utoipa::path(post, path = "/assignments/{name}/rubric", request_body = RubricItem,
    responses((status = CREATED, body = RubricItem)))]
async fn add_rubric_item(
    caller: Caller,
    Path(name): Path<String>,
    JsonBody(item): JsonBody<RubricItem>,
) -> Result<(StatusCode, Json<RubricItem>), Refused> {
    let added = caller.call(move |it, by| it.add_rubric_item(by, &name, item));
    Ok((StatusCode::CREATED, added.await?))
}

/// Change a rubric item, for all who have it (staff)
#[utoipa::path(put, path = "/assignments/{name}/rubric/{id}", request_body = RubricItem, responses((status = NO_CONTENT)))]
async fn change_rubric_item(
    caller: Caller,
    Path((name, id)): Path<(String, i64)>,
    JsonBody(item): JsonBody<RubricItem>,
) -> Done {
    done(
        caller
            .call(move |it, by| it.change_rubric_item(by, &name, id, Some(item)))
            .await,
    )
}

/// Remove a rubric item, and give its points back (staff)
#[utoipa::path(delete, path = "/assignments/{name}/rubric/{id}", responses((status = NO_CONTENT)))]
async fn remove_rubric_item(caller: Caller, Path((name, id)): Path<(String, i64)>) -> Done {
    done(
        caller
            .call(move |it, by| it.change_rubric_item(by, &name, id, None))
            .await,
    )
}

/// Comment on a line, or on one or more submissions as a whole (staff)
#[utoipa::path(post, path = "/assignments/{name}/comments", request_body = NewComment, responses((status = NO_CONTENT)))]
async fn add_comment(
    caller: Caller,
    Path(name): Path<String>,
    JsonBody(new): JsonBody<NewComment>,
) -> Done {
    done(caller.call(move |it, by| it.comment(by, &name, new)).await)
}

/// Remove a comment (its author, or teachers)
#[utoipa::path(delete, path = "/comments/{id}", responses((status = NO_CONTENT)))]
async fn remove_comment(caller: Caller, Path(id): Path<i64>) -> Done {
    done(caller.call(move |it, by| it.remove_comment(by, id)).await)
}

/// Ask for your grade to be looked at again (students)
#[utoipa::path(post, path = "/assignments/{name}/regrades", request_body = RegradeQuestion,
    responses((status = CREATED, body = Accepted)))]
async fn ask_for_regrade(
    caller: Caller,
    Path(name): Path<String>,
    JsonBody(body): JsonBody<RegradeQuestion>,
) -> Result<(StatusCode, Json<Accepted>), Refused> {
    let id = caller.call(move |it, user| {
        it.ask_for_regrade(user, &name, &body.question)
            .map(|id| Accepted { id })
    });
    Ok((StatusCode::CREATED, id.await?))
}

/// Your requests for a regrade, or as staff everybody's, with the open ones first
#[utoipa::path(get, path = "/regrades", responses((status = OK, body = Page<Regrade>)))]
async fn regrades(caller: Caller) -> Reply<Page<Regrade>> {
    caller
        .call(|it, user| it.regrades(user, None).map(Page::whole))
        .await
}

/// Answer a request for a regrade (staff)
#[utoipa::path(put, path = "/regrades/{id}", request_body = RegradeAnswer, responses((status = NO_CONTENT)))]
async fn answer_regrade(
    caller: Caller,
    Path(id): Path<i64>,
    JsonBody(body): JsonBody<RegradeAnswer>,
) -> Done {
    done(
        caller
            .call(move |it, by| it.answer_regrade(by, id, &body.answer))
            .await,
    )
}
