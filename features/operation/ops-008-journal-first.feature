@OPS-008 @addition
Feature: No call is made that the journal could not record
  The journal records each call before it is made. If the journal cannot be written, the run stops,
  even with --keep-going. The log still shows what OnBase answered to the last archive.

  Scenario: The disk fills up during the keyword job
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And the journal becomes unwritable during the call for "7000001A"
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And OnBase is called for "7000001A"
    And nothing is marked
