//! Who gets in, and how often.

use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use steward_kit::{
    config::{self, Secret},
    web,
};

const REQUESTS_PER_SECOND: f32 = 200.0;
const BURST: f32 = 1_000.0;
const COST_OF_A_GUESS: f32 = 100.0;
const MAX_ADDRESSES: usize = 10_000;
const COOKIE: &str = "steward=";
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Clone)]
pub struct Guard {
    token: Option<Secret>,
    /// What each address had left, and when.
    allowances: Arc<Mutex<HashMap<IpAddr, (f32, Instant)>>>,
}

impl Guard {
    pub fn new(settings: &config::Gateway) -> Self {
        Self { token: settings.token.clone(), allowances: Arc::default() }
    }

    /// False if `peer` has nothing left.
    fn charge(&self, peer: IpAddr, cost: f32) -> bool {
        let left =
            |(left, at): &(f32, Instant)| BURST.min(left + at.elapsed().as_secs_f32() * REQUESTS_PER_SECOND);
        let mut allowances = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        if allowances.len() >= MAX_ADDRESSES {
            allowances.retain(|_, allowance| left(allowance) < BURST);
        }
        let now = allowances.get(&peer).map_or(BURST, left);
        if now >= 1.0 && (allowances.len() < MAX_ADDRESSES || allowances.contains_key(&peer)) {
            allowances.insert(peer, (now - cost, Instant::now()));
        }
        now >= 1.0
    }
}

/// Keeps pages of other origins from driving the house through their visitor's browser.
pub async fn screen(
    State(guard): State<Guard>,
    Extension(peer): Extension<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let host = request.uri().authority().map(|authority| authority.as_str()).or(text(header::HOST));
    let is_own = |origin: &str| {
        origin.split_once("://").zip(host).is_some_and(|((_, it), host)| it.eq_ignore_ascii_case(host))
    };
    if !guard.charge(peer.ip(), 1.0) {
        return (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], "too many requests")
            .into_response();
    }
    if !text(header::ORIGIN).is_none_or(is_own) {
        return (StatusCode::FORBIDDEN, "a page of another origin may not use Steward").into_response();
    }
    if guard.token.is_none() && !host.is_none_or(web::is_addressed_to_loopback) {
        return (StatusCode::FORBIDDEN, "use localhost, or set `gateway.token`").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn need_token(
    State(guard): State<Guard>,
    Extension(peer): Extension<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let Some(token) = &guard.token else { return next.run(request).await };
    let offered = web::bearer(request.headers()).map(str::to_owned).or_else(|| in_cookie(request.headers()));
    if offered.as_ref().is_some_and(|offered| web::is_secret(offered, token)) {
        return next.run(request).await;
    }
    offered.map(|_| guard.charge(peer.ip(), COST_OF_A_GUESS));
    let cure = "send the token as `Authorization: Bearer`; it is `gateway.token`, or in gateway-token in the data folder";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], cure).into_response()
}

fn in_cookie(headers: &HeaderMap) -> Option<String> {
    let cookies =
        headers.get_all(header::COOKIE).iter().flat_map(HeaderValue::to_str).flat_map(|all| all.split(';'));
    let value = cookies.into_iter().find_map(|cookie| cookie.trim().strip_prefix(COOKIE))?;
    String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(value).ok()?).ok()
}

/// A browser cannot put a header on a WebSocket or a download, so it keeps the token where no script reads it.
pub fn cookie(settings: &config::Gateway) -> String {
    let value = BASE64_URL_SAFE_NO_PAD.encode(settings.token.as_ref().map_or("", Secret::reveal));
    let secure = if settings.certificate.is_some() { "; Secure" } else { "" };
    format!("{COOKIE}{value}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Strict{secure}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_address_is_still_charged_when_the_table_is_full() {
        let (guard, address) = (Guard::new(&config::Gateway::default()), |number: usize| {
            IpAddr::from((number as u32).to_be_bytes())
        });
        let owing = (1..MAX_ADDRESSES).map(|number| (address(number), (f32::MIN, Instant::now())));
        guard.allowances.lock().unwrap().extend(owing.chain([(address(0), (1.0, Instant::now()))]));
        assert!(guard.charge(address(0), 100.0 * BURST));
        assert!(!guard.charge(address(0), 1.0));
    }
}
