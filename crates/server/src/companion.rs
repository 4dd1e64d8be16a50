//! Takes the posts of the Competitive Companion browser extension.

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, rejection::JsonRejection},
    http::{HeaderMap, StatusCode, header},
};
use gavel_model::Bytes;
use serde_json::Value;
use std::{io, net::TcpListener, sync::Arc};

const MAX_BODY_SIZE: Bytes = Bytes::mib(32);

#[derive(Debug, thiserror::Error)]
pub enum PostError {
    #[error("it comes from a web page")]
    FromWebPage,
    #[error("its Content-Type is not application/json")]
    NotJson,
    #[error("it is larger than {MAX_BODY_SIZE}")]
    TooLarge,
    #[error("its JSON cannot be read: {}", .0.body_text())]
    Unreadable(JsonRejection),
}

/// Gives each post to `take`, one at a time, which says whether it was of use. It ends only on an error.
pub fn listen(
    listener: TcpListener,
    take: impl Fn(Result<Value, PostError>) -> bool + Send + Sync + 'static,
) -> io::Result<()> {
    let take = Arc::new(take);
    let answer = async move |headers: HeaderMap, body| match take(read(&headers, body)) {
        true => StatusCode::OK,
        false => StatusCode::BAD_REQUEST,
    };
    let router = Router::new().fallback(axum::routing::post(answer));
    let router = router.layer(DefaultBodyLimit::max(MAX_BODY_SIZE.0 as usize));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

fn read(headers: &HeaderMap, body: Result<Json<Value>, JsonRejection>) -> Result<Value, PostError> {
    // Any web page can post to this machine, but it cannot hide where it comes from.
    let origin = headers
        .get(header::ORIGIN)
        .map(|it| it.to_str().unwrap_or_default());
    match body {
        _ if origin.is_some_and(|it| !it.contains("-extension://")) => Err(PostError::FromWebPage),
        Ok(Json(record)) => Ok(record),
        Err(JsonRejection::MissingJsonContentType(_)) => Err(PostError::NotJson),
        Err(why) if why.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(PostError::TooLarge),
        Err(why) => Err(PostError::Unreadable(why)),
    }
}
