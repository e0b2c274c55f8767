@OPS-016 @departure
Feature: Records of urgent keywords go first
  The legacy job went strictly by id (BR-OBKS-003), so a secured flag could wait behind many changes
  of name. The setting keywords.urgent names keywords whose records go first, and is empty by
  default. Each such record still follows the earlier ones that it is not independent of (OPS-003),
  so the documents end the same.

  A long run clears and lists again every 30 seconds. It takes up new urgent records, and leaves
  other new ones to the next run.

  Background:
    Given the urgent keyword is "Claim Secured Flag"

  Scenario: A secured flag goes ahead of older changes
    Given these changes are queued:
      | id | claim    | keyword            | to     |
      | 1  | 7000001A | ADJUSTER           | Okafor |
      | 2  | 7000002A | ADJUSTER           | Patel  |
      | 3  | 7000003A | ADJUSTER           | Reyes  |
      | 4  | 7000004A | CLAIM SECURED FLAG | R      |
    When the keyword job runs
    Then OnBase is called for "7000004A, 7000001A, 7000002A, 7000003A"

  Scenario: A secured flag still follows the renumbering of its claim
    Given these changes are queued:
      | id | claim    | keyword            | to       |
      | 1  | 7000001A | EXAMINER           | Patel    |
      | 2  | 7000002A | CLAIM NUMBER       | 7000009A |
      | 3  | 7000003A | ADJUSTER           | Okafor   |
      | 4  | 7000009A | CLAIM SECURED FLAG | R        |
    When the keyword job runs
    Then OnBase is called for "7000002A, 7000009A, 7000001A, 7000003A"
