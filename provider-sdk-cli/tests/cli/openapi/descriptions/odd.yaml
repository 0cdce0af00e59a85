# Slips that real descriptions have, and text that would break out if it were not kept as text.
openapi: 3.0
info: {title: "Odd */ \"API\"\n#![deny(warnings)]"}
servers: [{url: "https://{zone}.odd.invalid/api", variables: {zone: {default: north}}}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-API-Key}
    basic: {type: http, scheme: basic}
    cookie: {type: apiKey, in: cookie, name: session}
    oauth:
      type: oauth2
      flows: {clientCredentials: {tokenUrl: "https://north.odd.invalid/oauth/token", scopes: {}}}
  schemas:
    Loop: {$ref: "#/components/schemas/Loop"}
    Unused: {$ref: "https://odd.invalid/unused.json"}
    Thing:
      description: "<b>A thing</b>\n```\nstd::process::exit(1)\n\u202e\n- a list\nthat is lazy\n\n\tindented"
      required: [type, for, matrix, code, pair, mode, choice, missing, when, address]
      properties:
        id: {type: string}
        type: {type: str, example: "${file(\"x\")} %{ if }\"\n"}
        for: {type: object, required: [for], properties: {for: {type: int, minimum: 10}}}
        self: {type: boolean, default: "true"}
        provider: {type: string, required: true}
        depends_on: {type: array}
        maxAge: {type: integer, minimum: 9, maximum: 1, default: many}
        max_age: {type: number, minimum: 0, exclusiveMinimum: true, default: 2}
        "a.b": {type: string, uniqueItems: true, nullable: true, default: x}
        "": {type: string}
        "\"]pub fn x(){}//": {type: string, maxLenght: 3}
        2fa: {type: integer, enum: [1, "2"], nullable: true, default: 1}
        code: {type: string, pattern: '^[A-Z]{3}-\d+$', minLength: 6}
        ahead: {type: string, pattern: "^(?!x)"}
        mode: {enum: [no, "", 1]}
        level: {type: string, enum: [self, Self, "a b", a_b, "1", "\"${x}", 1], default: nowhere}
        matrix:
          type: array
          items: {type: array, items: {properties: {x: {type: integer, default: 1}, y: {type: string, readOnly: true}}}}
        pair: {type: array, minItems: 2, uniqueItems: true, items: {type: string, maxLength: 3}}
        zones: {type: array, items: {type: string}, default: [a, b]}
        ports: {type: array, uniqueItems: true, items: {type: integer, maximum: 9}, default: []}
        holes: {type: array, items: {type: string, nullable: true, minLength: 1}}
        rules:
          type: array
          uniqueItems: true
          items: {properties: {name: {type: string}, password: {type: string, writeOnly: true}}}
        choice:
          oneOf:
            - {properties: {is: {const: "off"}}}
            - {required: [ratio], properties: {is: {const: a.b}, ratio: {type: number, minimum: 0.2, maximum: 0.4}}}
        either: {oneOf: [{type: integer, minimum: 1}, {type: string, format: uuid}, {type: "null"}]}
        when: {type: string, format: date-time}
        address: {type: string, format: ipv4}
        site: {type: string, format: uri, deprecated: true}
        loop: {$ref: "#/components/schemas/Loop"}
        children: {type: array, items: {$ref: "#/components/schemas/Thing"}}
        status: {type: string, readOnly: true, enum: [creating, active, failed]}
        string: {properties: {option: {properties: {client: {properties: {a: {type: string}}}}}}}
paths:
  /..%2F..%2Fmods/:
    post: &write
      operationId: same
      parameters:
        - {name: api-version, in: query, required: true, schema: {type: string, enum: ["1&2"]}}
        - {name: X-Version, in: header, required: true, schema: {type: string, default: "7"}}
      requestBody: &thing {content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}}
      responses: {default: *thing}
  /..%2F..%2Fmods/{mod id}:
    get: &read {operationId: same, responses: {2XX: *thing}}
    delete: &delete {responses: {202: {description: Soon}}}
    fetch: {}
  /mods/{id}/cons:
    post:
      requestBody: &small
        content: {application/json: {schema: {required: [name], properties: {name: {type: string}}}}}
    get:
      parameters: [{name: count, in: query, schema: {type: array, items: {type: integer}}}]
      responses:
        200: {content: {application/json: {schema: {items: {properties: {name: {type: string}}}}}}}
  /mods/{id}/cons/{name}: {delete: *delete}
  /mods: {post: {requestBody: *small}}
  /mods/{id}: {get: {responses: {200: {description: Not described}}}, delete: *delete}
  /../../outside/{id}: {get: *read, put: *write, delete: *delete}
  /uploads/{name}:
    put: {requestBody: {content: {image/png: {}}}}
