@BR-OBKS-006
Feature: The first key present decides what a change is about
  A record may carry several keys. The first one present, in the order claim, person, policy,
  agency, group, is its trigger. The same order chooses the key by which OnBase finds an update's
  documents, except that a person is never used for that (INF-002).

  Scenario Outline: A change that carries several keys
    Given these changes are queued:
      | claim   | person   | policy   | agency   | group   |
      | <claim> | <person> | <policy> | <agency> | <group> |
    When the keyword job runs
    Then the log has the line "Trigger type: <trigger>"
    And OnBase finds the documents by <query>

    Examples:
      | claim    | person | policy | agency | group | trigger               | query                   |
      | 7000001A | 40017  | 800123 | A12    | OAK   | CLAIM NUMBER 7000001A | CLAIM NUMBER "7000001A" |
      |          | 40017  | 800123 | A12    | OAK   | PERSON ID 40017       | POLICY NUMBER "800123"  |
      |          |        | 800123 | A12    | OAK   | POLICY NUMBER 800123  | POLICY NUMBER "800123"  |
      |          |        |        | A12    | OAK   | AGENCY NUMBER A12     | AGENCY NUMBER "A12"     |
      | "  "     |        |        |        | OAK   | GROUP ACRONYM OAK     | GROUP ACRONYM "OAK"     |

  Scenario Outline: OnBase finds the documents by any key but a person
    Given <key> has 1 document
    And its "UNDERWRITER" changed from "Lee" to "Patel"
    When the keyword job runs
    Then OnBase is asked to set "UNDERWRITER" to "PATEL" on the documents of <key>

    Examples:
      | key              |
      | claim "7000001A" |
      | policy "800123"  |
      | agency "A12"     |
      | group "OAK"      |
