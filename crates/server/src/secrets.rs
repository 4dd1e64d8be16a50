//! Passwords, session secrets and tokens. Only their hashes are ever stored.

use super::error::{Error, Result};
use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};

/// Without those that are misread on paper: i, l, o and u.
const LETTERS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Each letter carries five bits.
fn random_letters<const COUNT: usize>() -> Result<String> {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    let letter = |byte| char::from(LETTERS[usize::from(byte) % LETTERS.len()]);
    Ok(bytes.into_iter().map(letter).collect())
}

/// The prefix lets a scanner recognise one that was committed by mistake.
pub fn new_secret() -> Result<String> {
    Ok(format!("gavel_{}", random_letters::<40>()?))
}

/// A secret is too long to guess, so a fast hash protects it.
pub fn digest(secret: &str) -> [u8; 32] {
    blake3::hash(secret.as_bytes()).into()
}

pub struct NewPassword {
    pub text: String,
    pub hash: String,
}

impl NewPassword {
    pub fn draw() -> Result<NewPassword> {
        let parts: Result<Vec<_>> = (0..4).map(|_| random_letters::<4>()).collect();
        let text = parts?.join("-");
        let hash = hash_password(&text)?;
        Ok(NewPassword { text, hash })
    }
}

pub fn hash_password(password: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(Error::internal)?.to_string())
}

/// Takes as long without a hash, so that the time does not tell which accounts exist.
pub fn is_password(password: &str, hash: Option<&str>) -> Result<bool> {
    let Some(hash) = hash else {
        return hash_password(password).map(|_| false);
    };
    let hash = PasswordHash::new(hash).map_err(Error::internal)?;
    let verified = Argon2::default().verify_password(password.as_bytes(), &hash);
    Ok(verified.is_ok())
}
