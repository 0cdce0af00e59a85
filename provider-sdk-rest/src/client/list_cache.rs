//! Serves reads of single objects from the pages of their list.
//!
//! Nobody knows how many reads are still to come, so each read pays for at most one page. A few
//! objects in a huge list then cost at most twice their own requests, and all the objects of a
//! list cost little more than its pages.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use provider_sdk::api::Document;
use url::Url;

use super::{Items, Request, lock};

/// So few objects under one parent are read by themselves.
const READS_BEFORE_LISTING: u64 = 2;

/// An older list is fetched again.
const LONGEST_AGE: Duration = Duration::from_secs(5 * 60);

/// The values that tell an object from the others in its list.
pub(crate) type Key = Vec<String>;

/// The lists that one client has begun to fetch, by the type that reads them and their URL.
#[derive(Default)]
pub(crate) struct ListCache(Mutex<Lists>);

#[derive(Default)]
struct Lists {
    /// The client's count when these were begun. Any write may change any list.
    write_count: u64,
    by_url: HashMap<(&'static str, Url), Arc<List>>,
}

struct List {
    begun: Instant,
    /// Held while a page is fetched.
    pages: tokio::sync::Mutex<Items>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    unclaimed: HashMap<Key, Document>,
    asked: HashSet<Key>,
    pages: u64,
    hits: u64,
    /// The list has ended, or failed.
    is_over: bool,
}

impl ListCache {
    /// The item with `key` in the list that `request` starts. `None` says nothing about the object:
    /// it has to be asked for by itself. `reader` names the type whose keys these are.
    pub(crate) async fn take(
        &self,
        reader: &'static str,
        request: Request,
        key: Key,
        key_of: impl Fn(&Document) -> Option<Key>,
    ) -> Option<Document> {
        let client = Arc::clone(&request.client);
        // Which reads a list serves is a matter of timing, which a replay could not repeat.
        if client.recorded_call().is_some() {
            return None;
        }
        let write_count = client.write_count.load(Ordering::SeqCst);
        let list = self.join(reader, request, &key, write_count)?;
        let item = list.find(&key, key_of).await;
        item.filter(|_| client.write_count.load(Ordering::SeqCst) == write_count)
    }

    /// Records the read of `key` in the list that is fresh enough for it.
    fn join(
        &self,
        reader: &'static str,
        request: Request,
        key: &Key,
        write_count: u64,
    ) -> Option<Arc<List>> {
        let mut lists = lock(&self.0);
        if lists.write_count != write_count {
            *lists = Lists { write_count, by_url: HashMap::new() };
        }
        let name = (reader, request.url().ok()?);
        // A second read of one object belongs to a later refresh, which must see later changes.
        let fresh = lists.by_url.get(&name).filter(|list| {
            list.begun.elapsed() < LONGEST_AGE && !lock(&list.progress).asked.contains(key)
        });
        let list = fresh.cloned().unwrap_or_else(|| {
            let pages = request.items().into();
            Arc::new(List { begun: Instant::now(), pages, progress: Mutex::default() })
        });
        lock(&list.progress).asked.insert(key.clone());
        lists.by_url.insert(name, Arc::clone(&list));
        Some(list)
    }
}

impl List {
    async fn find(&self, key: &Key, key_of: impl Fn(&Document) -> Option<Key>) -> Option<Document> {
        let pages_at_start = lock(&self.progress).pages;
        loop {
            if let Some(item) = lock(&self.progress).claim(key) {
                return Some(item);
            }
            let mut pages = self.pages.lock().await;
            {
                let mut progress = lock(&self.progress);
                if let Some(item) = progress.claim(key) {
                    return Some(item);
                }
                if !progress.is_worth_a_page(pages_at_start) {
                    return None;
                }
            }
            // The read of the object itself will report whatever is wrong.
            let page = pages.next_page().await.ok().flatten();
            let is_over = page.is_none() || pages.is_finished();
            let items = page.into_iter().flatten();
            let keyed: Vec<_> = items.filter_map(|item| Some((key_of(&item)?, item))).collect();

            let mut progress = lock(&self.progress);
            progress.pages += 1;
            progress.is_over = is_over;
            progress.unclaimed.extend(keyed);
        }
    }
}

impl Progress {
    fn claim(&mut self, key: &Key) -> Option<Document> {
        self.unclaimed.remove(key).inspect(|_| self.hits += 1)
    }

    fn is_worth_a_page(&self, pages_at_start: u64) -> bool {
        let is_paid_for = self.pages + READS_BEFORE_LISTING < self.asked.len() as u64;
        // Pages come one after the other, while single reads run side by side. So a read waits for
        // a second page only if pages have been saving as many requests as they cost.
        let is_worth_the_wait = self.pages == pages_at_start || self.hits >= self.pages;
        !self.is_over && is_paid_for && is_worth_the_wait
    }
}
