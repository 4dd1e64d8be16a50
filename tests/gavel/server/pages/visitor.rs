//! Someone who reads pages and sends forms, with a cookie and without scripts.

use crate::server::harness::{Account, Reply, Server, client, eventually};
use reqwest::{Method, blocking::RequestBuilder, header};

pub type Fields<'a> = &'a [(&'a str, &'a str)];

#[derive(Clone, Default)]
pub struct Visitor {
    url: String,
    pub cookie: String,
    pub csrf: String,
}

impl Visitor {
    /// Has opened the sign-in page.
    pub fn guest(server: &Server) -> Visitor {
        let mut visitor = Visitor {
            url: server.url.clone(),
            ..Visitor::default()
        };
        let page = visitor.get("/sign-in");
        visitor.cookie = cookie_of(&page);
        visitor.csrf = between(&page.text, r#"name="csrf" value=""#, "\"");
        visitor
    }

    pub fn signed_in(server: &Server, account: &Account) -> Visitor {
        let mut visitor = Visitor::guest(server);
        let reply = visitor.sign_in(&account.name, &account.password);
        visitor.take_session(&reply);
        visitor
    }

    pub fn sign_in(&self, name: &str, password: &str) -> Reply {
        self.post("/sign-in", &[("name", name), ("password", password)])
    }

    pub fn take_session(&mut self, reply: &Reply) {
        self.cookie = cookie_of(reply);
        self.csrf = between(&self.page("/account"), r#"name="csrf" value=""#, "\"");
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = client().request(method, format!("{}{path}", self.url));
        request.header(header::COOKIE, &self.cookie)
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path))
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        with_status(self.get(path), 200)
    }

    /// Once it no longer reloads itself.
    #[track_caller]
    pub fn settled(&self, path: &str) -> String {
        let look = || Some(self.page(path)).filter(|page| !page.contains("http-equiv=\"refresh"));
        eventually(path, look)
    }

    pub fn form(&self, path: &str, fields: Fields) -> RequestBuilder {
        let mut encoded = reqwest::Url::parse(&self.url).unwrap();
        let mut pairs = encoded.query_pairs_mut();
        pairs.append_pair("csrf", &self.csrf).extend_pairs(fields);
        drop(pairs);
        self.request(Method::POST, path)
            .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(encoded.query().unwrap().to_owned())
    }

    pub fn post(&self, path: &str, fields: Fields) -> Reply {
        Reply::to(self.form(path, fields))
    }

    pub fn upload(&self, path: &str, fields: Fields, name: &str, file: &[u8]) -> Reply {
        let start = "--edge\r\nContent-Disposition: form-data; name=";
        let mut body = String::new();
        for (key, value) in fields.iter().chain(&[("csrf", &*self.csrf)]) {
            body += &format!("{start}\"{key}\"\r\n\r\n{value}\r\n");
        }
        body += &format!("{start}\"upload\"; filename=\"{name}\"\r\n\r\n");
        let request = self.request(Method::POST, path);
        let request = request.header(header::CONTENT_TYPE, "multipart/form-data; boundary=edge");
        Reply::to(request.body([body.as_bytes(), file, b"\r\n--edge--\r\n"].concat()))
    }

    /// `more` is the rest of the assignment file.
    #[track_caller]
    pub fn assign(&self, name: &str, problem: &str, more: &str) {
        let file = format!("format = 1\nproblems = ['{problem}']\ntimezone = 'UTC'\n{more}");
        let reply = self.post("/teach/assignments", &[("name", name), ("file", &file)]);
        assert_eq!(location(&reply), format!("/assignments/{name}"));
    }
}

pub fn solution<'a>(action: &'a str, source: &'a str) -> [(&'a str, &'a str); 3] {
    [
        ("action", action),
        ("language", "python"),
        ("source", source),
    ]
}

fn cookie_of(reply: &Reply) -> String {
    between(header_of(reply, "set-cookie"), "", ";")
}

#[track_caller]
pub fn header_of<'a>(reply: &'a Reply, name: &str) -> &'a str {
    let value = reply.headers.get(name);
    let value = value.unwrap_or_else(|| panic!("no {name}: {} {}", reply.status, reply.text));
    value.to_str().unwrap()
}

#[track_caller]
pub fn location(reply: &Reply) -> &str {
    header_of(reply, "location")
}

#[track_caller]
pub fn with_status(reply: Reply, status: u16) -> String {
    assert_eq!(reply.status, status, "{}", reply.text);
    reply.text
}

#[track_caller]
pub fn between(text: &str, start: &str, end: &str) -> String {
    let found = text.split_once(start).and_then(|it| it.1.split_once(end));
    let found = found.unwrap_or_else(|| panic!("no {start} in {text}"));
    found.0.to_owned()
}

#[track_caller]
pub fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no {part:?} in {page}");
    }
}

#[track_caller]
pub fn assert_lacks(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(!page.contains(part), "{part:?} in {page}");
    }
}
