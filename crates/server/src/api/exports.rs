use super::{
    Refused, Reply, Routes,
    request::{Caller, Path, Query, RawBody},
};
use crate::service::XLSX;
use axum::{Json, http::header, response::IntoResponse};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(grades_csv))
        .routes(routes!(grades_xlsx))
        .routes(routes!(fill_in))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Target {
    /// The title or id of Canvas's column. The assignment's title unless given.
    column: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ExportReply {
    csv: String,
    warnings: Vec<String>,
}

/// The gradebook as `gavel grade` writes it (staff)
#[utoipa::path(get, path = "/assignments/{name}/grades.csv", responses((status = OK, body = String, content_type = "text/csv")))]
async fn grades_csv(
    caller: Caller,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, Refused> {
    let Json(csv) = caller.call(move |it, by| it.grades_csv(by, &name)).await?;
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], csv))
}

/// The gradebook as a workbook for Excel (staff)
#[utoipa::path(get, path = "/assignments/{name}/grades.xlsx", responses((status = OK, content_type = XLSX)))]
async fn grades_xlsx(
    caller: Caller,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, Refused> {
    let Json(workbook) = caller.call(move |it, by| it.grades_xlsx(by, &name)).await?;
    Ok(([(header::CONTENT_TYPE, XLSX)], workbook))
}

/// Fill the grades into Canvas's gradebook export or Moodle's grading worksheet (teachers)
#[utoipa::path(post, path = "/assignments/{name}/export", params(Target), request_body(content = String, content_type = "text/csv"), responses((status = OK, body = ExportReply)))]
async fn fill_in(
    caller: Caller,
    Path(name): Path<String>,
    Query(Target { column }): Query<Target>,
    RawBody(sheet): RawBody,
) -> Reply<ExportReply> {
    let export = caller.call(move |it, by| it.lms_csv(by, &name, &sheet, column.as_deref()));
    let Json(export) = export.await?;
    Ok(Json(ExportReply {
        csv: export.csv,
        warnings: export.warnings,
    }))
}
