@OPS-014 @departure
Feature: A call in doubt is given time to finish, before another value follows it
  OnBase may still be at work on a call that it never answered. The legacy job forgot such a call,
  so it could land after a newer value. Here the job waits for the whole of keywords.timeout_s
  before the first call that is not independent of it (OPS-003) and has another keyword or value.
  Set that timeout above OnBase's slowest call.

  The wait does not depend on the time of day, so a wrong clock cannot shorten it, and it may come
  long after the doubt arose. One wait ends every doubt that came before it.

  Scenario Outline: The first call takes effect 3 seconds late, and the job runs again at once
    Given the timeout is 60 seconds
    And these changes are queued:
      | id | claim    | keyword  | to  |
      | 1  | 7000001A | ADJUSTER | Old |
      | 2  | 7000001A | ADJUSTER | New |
    And OnBase spends 3 seconds on the next call, and <meanwhile>
    And the keyword job has run
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the log says "a call in doubt for claim number 7000001A may still be at work"

    Examples:
      | meanwhile         |
      | the job is killed |
      | its reply is lost |
