TeamSettings:
  type: object
  properties:
    name: {type: string, pattern: "^[a-z]+$", maxLength: 20}
    motto: {type: [string, "null"]}
    tier: {type: string, enum: [free, pay-as-you-go], default: free}
    count: {type: integer, minimum: 1, exclusiveMaximum: 100}
    tags: {type: array, items: {type: string}, uniqueItems: true}
    labels: {type: object, additionalProperties: {type: string}}
    expiresAt: {type: string, format: date-time}
    look:
      type: object
      properties: {theme: {type: string}, zoom: {type: number}}
    extra: {}
NewTeam:
  allOf:
    - $ref: "#/TeamSettings"
    - type: object
      required: [name]
      properties: {region: {type: string}, pin: {type: string, format: password}}
TeamChange:
  allOf:
    - $ref: "#/TeamSettings"
    - type: object
      properties: {archived: {type: boolean}, pin: {type: string, format: password}}
Team:
  description: People who share alerts.
  allOf:
    - $ref: "#/TeamSettings"
    - type: object
      properties:
        id: {type: integer}
        region: {type: string}
        archived: {type: boolean}
        revision: {type: integer}
OneTeam: {type: object, properties: {team: {$ref: "#/Team"}}}
CreatedTeam:
  type: object
  properties:
    team: {allOf: [{$ref: "#/Team"}, {type: object, properties: {apiToken: {type: string}}}]}
TeamPage:
  type: object
  properties: {teams: {type: array, items: {$ref: "#/Team"}}, total: {type: integer}}
Alert:
  type: object
  required: [title, target]
  properties:
    id: {type: string, readOnly: true}
    title: {type: string}
    note: {type: string}
    threshold: {type: integer, default: 5}
    signingSecret: {type: string, writeOnly: true}
    target: {$ref: "#/Target"}
    condition: {$ref: "#/Condition"}
AlertPage:
  type: object
  properties: {data: {type: array, items: {$ref: "#/Alert"}}, nextCursor: {type: string}}
Target:
  oneOf: [{$ref: "#/Mail"}, {$ref: "#/Hook"}]
  discriminator: {propertyName: kind, mapping: {email: "#/Mail", web-hook: "#/Hook"}}
Mail:
  type: object
  required: [kind, address]
  properties: {kind: {type: string}, address: {type: string}}
Hook:
  type: object
  required: [kind, path]
  properties: {kind: {type: string}, path: {type: string}, retries: {type: integer}}
Condition:
  type: object
  properties: {metric: {type: string}, unless: {$ref: "#/Condition"}}
Policy:
  type: object
  properties: {twoFactor: {type: boolean}, sessionHours: {type: integer}}
Grant: {type: object, required: [role], properties: {role: {type: string}}}
Variable:
  type: object
  required: [value]
  properties:
    name: {type: string, readOnly: true}
    value: {anyOf: [{type: string}, {type: array, items: {type: string}}]}
Regions:
  type: array
  items: {type: object, properties: {slug: {type: string}}}
