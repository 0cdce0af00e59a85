//! The parts of each page.

use std::path::Path;

use anyhow::{Result, ensure};
use provider_sdk_testing::json::{BlockSchema, FunctionSchema};

use super::links::Links;
use super::markdown::{code_block, paragraphs, prose, section};
use super::{examples, import, schema};
use crate::description::{Concept, Description, Field, FieldBehavior};

/// Each part is Markdown, and may be empty.
#[derive(Default)]
pub struct Page {
    /// Below docs/.
    pub path: String,
    pub name: String,
    pub provider: String,
    pub page_title: String,
    pub heading: String,
    /// The first paragraph of the description, on one line.
    pub summary: String,
    pub description: String,
    pub examples: String,
    pub schema: String,
    pub import: String,
    /// Whether it describes what a fallback serves.
    pub is_forwarded: bool,
}

pub fn all(provider: &Description, examples: &Path) -> Result<Vec<Page>> {
    let pages = Pages { provider, examples };
    let mut all = vec![pages.index()?];
    for concept in Concept::ALL {
        for (name, schema) in provider.schemas(concept) {
            all.push(pages.block_type(concept, name, &schema.block)?);
        }
    }
    for (name, function) in &provider.schema.functions {
        all.push(pages.function(name, function)?);
    }
    Ok(all)
}

struct Pages<'a> {
    provider: &'a Description,
    examples: &'a Path,
}

impl Pages<'_> {
    fn index(&self) -> Result<Page> {
        let name = &self.provider.name;
        let examples = examples::matching(&self.examples.join("provider"), "provider", ".tf")?;
        let page = Page {
            path: "index.md".into(),
            name: name.clone(),
            provider: name.clone(),
            page_title: format!("{name} Provider"),
            heading: format!("{name} Provider"),
            examples: section("## Example Usage", &examples),
            schema: schema::describe(&self.provider.provider_fields()),
            is_forwarded: self.provider.fallback.is_some(),
            ..Page::default()
        };
        Ok(page.about_block(&self.provider.schema.provider.block))
    }

    fn block_type(&self, concept: Concept, name: &str, block: &BlockSchema) -> Result<Page> {
        let kind = match concept {
            Concept::Resource => "Resource",
            Concept::DataSource => "Data Source",
            Concept::Ephemeral => "Ephemeral Resource",
            Concept::List => "List Resource",
            Concept::Action => "Action",
        };
        let short = name.strip_prefix(&format!("{}_", self.provider.name)).unwrap_or(name);
        let mut page = self.start(kind, name, short)?;
        page.is_forwarded = self.provider.forwards(concept, name);
        let behavior = self.provider.type_behavior(concept, name);
        page.schema = schema::describe(&Field::all_in(block, &behavior.fields));
        if concept == Concept::Resource {
            let identity = self.provider.schema.resource_identity_schemas.get(name);
            let directory = self.examples.join("resources").join(name);
            page.import = import::describe(name, identity, &behavior, &directory)?;
        }
        Ok(page.about_block(block))
    }

    fn function(&self, name: &str, function: &FunctionSchema) -> Result<Page> {
        let behavior = self.provider.function_behavior(name);
        let parameters = function.parameters.iter().chain(&function.variadic_parameter);
        let (mut signature, mut items, mut nested) = (Vec::new(), Vec::new(), Vec::new());
        for (position, parameter) in parameters.enumerate() {
            let is_variadic = position == function.parameters.len();
            let mut field = Field::of_type(&parameter.ty, behavior.fields.get(&parameter.name));
            let remarks = [
                if is_variadic { "Any number of them. " } else { "" },
                if parameter.is_nullable { "May be null. " } else { "" },
                &parameter.description,
            ];
            field.description = remarks.concat();
            let dots = if is_variadic { "..." } else { "" };
            signature.push(format!("{} {dots}{}", parameter.name, field.outline()));
            items.push(schema::entry(&format!("{}.", position + 1), "", &parameter.name, &field));
            nested.push(schema::nested([(&parameter.name, &field)], ""));
        }
        let inside = FieldBehavior { fields: behavior.result_fields, ..FieldBehavior::default() };
        let result = Field::of_result(&function.return_type, inside);
        nested.push(schema::nested([(&"result".to_owned(), &result)], ""));
        let call = format!("provider::{}::{name}({})", self.provider.name, signature.join(", "));

        let mut page = self.start("Function", name, name)?;
        page.is_forwarded = self.provider.forwards_function(name);
        page.schema = paragraphs([
            section("## Signature", &code_block("text", &format!("{call} {}", result.outline()))),
            section("## Arguments", &items.join("\n")),
            paragraphs(nested),
        ]);
        let deprecation = Some(&*function.deprecation_message).filter(|text| !text.is_empty());
        Ok(page.about(&function.description, deprecation))
    }

    /// A page of one type, with its names and examples.
    fn start(&self, kind: &str, name: &str, file: &str) -> Result<Page> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        ensure!(
            !file.is_empty() && name.chars().all(is_plain),
            "{name:?} cannot name a page: use letters, digits and underscores"
        );
        let singular = kind.to_lowercase().replace(' ', "-");
        let directory = format!("{singular}s");
        let suffix = if singular == "list-resource" { ".tfquery.hcl" } else { ".tf" };
        let examples = self.examples.join(&directory).join(name);
        Ok(Page {
            path: format!("{directory}/{file}.md"),
            name: name.into(),
            provider: self.provider.name.clone(),
            page_title: format!("{name} {kind} - {}", self.provider.name),
            heading: format!("{name} ({kind})"),
            examples: section(
                "## Example Usage",
                &examples::matching(&examples, &singular, suffix)?,
            ),
            ..Page::default()
        })
    }
}

impl Page {
    fn about_block(self, block: &BlockSchema) -> Self {
        self.about(&block.description, block.deprecated.then_some(&block.deprecation_message))
    }

    fn about(self, description: &str, deprecation: Option<&str>) -> Self {
        // `lines` also takes the CRLF that `include_str!` finds in a checkout on Windows.
        let first_lines = description.lines().take_while(|line| !line.is_empty());
        let first = first_lines.collect::<Vec<_>>().join("\n");
        let warning = deprecation.map(|message| prose(&format!("~> **Deprecated.** {message}")));
        Self {
            summary: Links::of(description)
                .strip(&first)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
            description: paragraphs([warning.unwrap_or_default(), prose(description)]),
            ..self
        }
    }
}
