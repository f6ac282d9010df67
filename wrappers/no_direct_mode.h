/* The wrappers include this when ccache runs them. Since it mentions __TIME__, ccache does not
 * trust its list of a source's headers, and asks the preprocessor whether anything has changed. */
