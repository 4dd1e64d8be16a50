//! The pages on which a teacher connects an LMS, and sees which grades it has.

use crate::{
    App,
    pages::{
        format,
        layout::{Reply, Section, go_to},
        request::{AuthedRequest, number},
    },
    platform::{
        client::safe_url,
        registration::{Registration, ToolUrls},
        vendor::Vendor,
    },
    service::{self, ColumnDetail, ColumnSummary, Error, LmsOverview, Resend, Service},
    store::{platforms::PlatformRow, scores::ScoreState},
};
use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use gavel_model::counted;

#[derive(Template)]
#[template(path = "pages/templates/teach/lms.html")]
struct OverviewPage<'a> {
    request: &'a AuthedRequest,
    lms: LmsOverview,
}

#[derive(Template)]
#[template(path = "pages/templates/teach/platform.html")]
struct PlatformPage<'a> {
    request: &'a AuthedRequest,
    platform: PlatformRow,
    urls: ToolUrls,
}

#[derive(Template)]
#[template(path = "pages/templates/teach/column.html")]
struct ColumnPage<'a> {
    request: &'a AuthedRequest,
    column: ColumnDetail,
}

pub fn router() -> Router<App> {
    Router::new()
        .route(
            "/",
            get(async |request: AuthedRequest| draw(&request, None).await).post(add),
        )
        .route(
            "/keys",
            post(async |request: AuthedRequest| {
                back(
                    &request,
                    request.call(Service::rotate_keys).await,
                    "?rotated=1",
                )
                .await
            }),
        )
        .route("/merge", post(merge))
        .route("/courses/{id}", post(change_course))
        .route(
            "/platforms/{id}",
            get(async |request: AuthedRequest, Path(id)| draw_platform(&request, id, None).await)
                .post(register),
        )
        .route("/columns/{id}", get(column).post(change_column))
}

async fn draw(request: &AuthedRequest, error: Option<Error>) -> Reply {
    let lms = request.call(Service::lms_overview).await?;
    request
        .page_layout(Section::Lms, "LMS")
        .refusing(error)
        .around(OverviewPage { request, lms })
}

async fn back(request: &AuthedRequest, outcome: service::Result<()>, rest: &str) -> Reply {
    match outcome {
        Ok(()) => go_to(&format!("/teach/lms{rest}")),
        Err(error) => draw(request, Some(error)).await,
    }
}

async fn add(request: AuthedRequest) -> Reply {
    let vendor = Vendor::ALL
        .into_iter()
        .find(|it| it.title() == request.form.text("vendor"))
        .unwrap_or_default();
    let site = request.form.word("site").unwrap_or_default();
    match request
        .call(move |it, by| it.add_platform(by, vendor, &site))
        .await
    {
        Ok(id) => go_to(&format!("/teach/lms/platforms/{id}")),
        Err(error) => draw(&request, Some(error)).await,
    }
}

async fn merge(request: AuthedRequest) -> Reply {
    let pairs = Vec::from_iter(
        request
            .form
            .with_prefix("merge.")
            .filter_map(|(_, pair)| pair.split_once(' '))
            .map(|(new, old)| (new.to_owned(), old.to_owned())),
    );
    back(
        &request,
        request
            .call(move |it, by| it.merge_users(by, &pairs).map(drop))
            .await,
        "",
    )
    .await
}

async fn change_course(request: AuthedRequest, Path(id): Path<i64>) -> Reply {
    let action = request.form.text("action").to_owned();
    let changed = request.call(move |it, by| match &*action {
        "roster" => it.read_lms_roster(by, id),
        action => it.connect_course(by, id, action == "connect"),
    });
    back(&request, changed.await, "").await
}

async fn draw_platform(request: &AuthedRequest, id: i64, error: Option<Error>) -> Reply {
    let (platform, urls) = request
        .call(move |it, by| Ok((it.platform(by, id)?, it.tool_urls())))
        .await?;
    let title = platform.registration.vendor.title();
    request
        .page_layout(Section::Lms, title)
        .refusing(error)
        .around(PlatformPage {
            request,
            platform,
            urls,
        })
}

async fn register(request: AuthedRequest, Path(id): Path<i64>) -> Reply {
    let [
        site,
        issuer,
        client_id,
        deployment_id,
        auth_url,
        token_url,
        keys_url,
        audience,
    ] = FIELDS.map(|it| request.form.word(it.0).unwrap_or_default());
    let registration = Registration {
        vendor: Vendor::Other,
        site,
        issuer,
        client_id,
        deployment_id,
        auth_url,
        token_url,
        keys_url,
        audience,
    };
    let removes = request.form.has("remove");
    match request
        .call(move |it, by| {
            if removes {
                it.remove_platform(by, id)
            } else {
                it.register(by, id, registration)
            }
        })
        .await
    {
        Ok(()) => go_to("/teach/lms"),
        Err(error) => draw_platform(&request, id, Some(error)).await,
    }
}

const FIELDS: [(&str, &str); 8] = [
    ("site", "The LMS's address"),
    ("issuer", "Issuer, or platform ID"),
    ("client_id", "Client ID"),
    ("deployment_id", "Deployment ID, if you have it"),
    ("auth_url", "Authentication request URL"),
    ("token_url", "Access token URL"),
    ("keys_url", "Public keyset URL"),
    ("audience", "OAuth2 audience, if it names one"),
];

impl PlatformPage<'_> {
    /// Each field's name, label and value.
    fn fields(&self) -> Vec<(&str, &str, &str)> {
        let (it, form) = (&self.platform.registration, &self.request.form);
        let saved = [
            &it.site,
            &it.issuer,
            &it.client_id,
            &it.deployment_id,
            &it.auth_url,
            &it.token_url,
            &it.keys_url,
            &it.audience,
        ];
        FIELDS
            .iter()
            .zip(saved)
            .map(|(&(name, label), saved)| {
                (
                    name,
                    label,
                    if form.has("csrf") {
                        form.text(name)
                    } else {
                        saved
                    },
                )
            })
            .collect()
    }

    fn is_public(&self) -> bool {
        safe_url(&self.urls.site).is_ok_and(|it| it.scheme() == "https")
    }
}

async fn column(request: AuthedRequest, Path(id): Path<i64>) -> Reply {
    let column = request.call(move |it, by| it.column(by, id)).await?;
    request
        .page_layout(Section::Lms, "Grades in the LMS")
        .around(ColumnPage {
            request: &request,
            column,
        })
}

async fn change_column(request: AuthedRequest, Path(id): Path<i64>) -> Reply {
    if number(&request.form, "forget")?.is_some() {
        request.call(move |it, by| it.forget_column(by, id)).await?;
        return go_to("/teach/lms");
    }
    let resend = match (request.form.word("overwrite"), request.form.text("resend")) {
        (Some(subject), _) => Resend::Changed(subject),
        (None, "sent") => Resend::Sent,
        (None, "changed") => Resend::AllChanged,
        (None, _) => Resend::Nothing,
    };
    request
        .call(move |it, by| it.send_again(by, id, resend))
        .await?;
    go_to(&format!("/teach/lms/columns/{id}"))
}

/// Its words and its tone.
fn shown(state: &ScoreState) -> (&'static str, &'static str) {
    match state {
        ScoreState::ChangedInLms => ("Changed in the LMS", "limit"),
        ScoreState::Failed => ("Failed", "bad"),
        ScoreState::Held => ("Not sent", "idle"),
        ScoreState::Waiting => ("Waiting", "idle"),
        ScoreState::Sent => ("Sent", "good"),
    }
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% if !column.is_released %}<span class="badge idle">Not released</span> {% endif %}{% for (state, count) in column.counts %}{% let (words, tone) = self::shown(state) %}<span class="badge {{ tone }}">{{ words }}: {{ count }}</span> {% endfor %}"#
)]
pub struct Counts<'a> {
    column: &'a ColumnSummary,
}

pub fn counts(column: &ColumnSummary) -> Counts<'_> {
    Counts { column }
}
