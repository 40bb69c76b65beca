"""The students' site: routes and pages. Its rules are in `grading/online`."""
