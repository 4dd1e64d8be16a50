//! The JSON API. It takes tokens and never cookies, so no other site can act through it.

mod accounts;
mod assignments;
mod exports;
mod marking;
mod problems;
mod rejudges;
mod request;
mod submissions;
mod term;
mod uploads;

use super::{App, error::Error};
use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use serde::Serialize;
use utoipa::{
    OpenApi, PartialSchema, ToSchema,
    openapi::{
        self, ContentBuilder, Ref, Required, ResponseBuilder,
        path::{Parameter, ParameterBuilder, ParameterIn},
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

type Reply<T> = Result<Json<T>, Refused>;
type Routes = OpenApiRouter<App>;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "gavel",
        description = "An online judge. Fields and values are only ever added."
    ),
    security(("token" = [])),
    components(schemas(Refusal))
)]
struct ApiDescription;

#[derive(Serialize, ToSchema)]
struct Refusal {
    format: u32,
    /// The reason, in a sentence.
    error: String,
}

#[derive(Serialize, ToSchema)]
struct Accepted {
    id: i64,
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
}

pub struct Refused(Error);

impl From<Error> for Refused {
    fn from(error: Error) -> Refused {
        Refused(error)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        refusal(self.0)
    }
}

pub fn refusal(error: Error) -> Response {
    let is_signed_out = matches!(error, Error::SignedOut(_));
    let challenge = is_signed_out.then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
    let wait = error.retry_after().map(|it| [(header::RETRY_AFTER, it)]);
    (error.status(), challenge, wait, saying(&error)).into_response()
}

fn saying(reason: &dyn ToString) -> Json<Refusal> {
    Json(Refusal {
        format: gavel_report::json::FORMAT,
        error: reason.to_string(),
    })
}

fn accepted(id: i64) -> (StatusCode, Json<Accepted>) {
    (StatusCode::ACCEPTED, Json(Accepted { id }))
}

pub fn router() -> Router<App> {
    let version_1 = Routes::new()
        .merge(accounts::routes())
        .merge(problems::routes())
        .merge(submissions::routes())
        .merge(rejudges::routes())
        .merge(exports::routes())
        .merge(assignments::routes())
        .merge(marking::routes())
        .merge(term::routes())
        .merge(uploads::routes());
    let (router, description) = Routes::with_openapi(ApiDescription::openapi())
        .routes(routes!(health))
        .nest("/api/v1", version_1)
        .split_for_parts();
    let description = Json(completed(description));
    let no_route = saying(&"There is no such route. /api/v1/openapi.json lists them.");
    let no_route = (StatusCode::NOT_FOUND, Json(serde_json::json!(no_route.0)));
    let wrong_method = async || {
        let reason = saying(&"This route does not take that method.");
        (StatusCode::METHOD_NOT_ALLOWED, reason)
    };
    router
        .route("/api/v1/openapi.json", get(description))
        .route("/api/{*unknown}", any(no_route))
        .method_not_allowed_fallback(wrong_method)
}

/// Adds what holds for every route.
fn completed(mut description: openapi::OpenApi) -> openapi::OpenApi {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = description.components.get_or_insert_default();
    components.add_security_scheme("token", bearer);
    let body = ContentBuilder::new().schema(Some(Ref::from_schema_name("Refusal")));
    let refused = ResponseBuilder::new()
        .description(
            "401: no valid token. 403: not for your role. 404: missing, or not yours to see. \
             409: in conflict. 413: too large. 422: invalid. 429: too often, with Retry-After. \
             503 and 507: the database cannot be written.",
        )
        .content("application/json", body.build())
        .build();
    for (pattern, path) in &mut description.paths.paths {
        let operations = [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.patch,
            &mut path.delete,
        ];
        for operation in operations.into_iter().flatten() {
            let others = operation.parameters.take().into_iter().flatten();
            let all = Vec::from_iter(parameters_in(pattern).map(Into::into).chain(others));
            operation.parameters = (!all.is_empty()).then_some(all);
            let responses = &mut operation.responses.responses;
            responses.insert("default".to_owned(), refused.clone().into());
        }
    }
    description
}

/// An `id` is a number, and any other is text. utoipa could infer them, at a large cost in build time.
fn parameters_in(pattern: &str) -> impl Iterator<Item = Parameter> {
    let names = pattern
        .split('/')
        .filter_map(|it| it.strip_prefix('{')?.strip_suffix('}'));
    names.map(|name| {
        let schema = if name == "id" {
            i64::schema()
        } else {
            String::schema()
        };
        let parameter = ParameterBuilder::new().name(name).required(Required::True);
        parameter
            .parameter_in(ParameterIn::Path)
            .schema(Some(schema))
            .build()
    })
}

/// Whether the server answers, and can read its database
#[utoipa::path(get, path = "/healthz", security(()), responses((status = OK, body = Health)))]
async fn health(State(app): State<App>) -> Reply<Health> {
    app.run(|service| service.health()).await?;
    Ok(Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
    }))
}
